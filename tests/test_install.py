import pytest

from hatch_build import has_wheels


@pytest.mark.parametrize(
    ("python_platform", "libc", "macos", "expected"),
    [
        ("linux-x86_64", "glibc", "", True),
        ("linux-aarch64", "glibc", "", True),
        ("linux-x86_64", "", "", False),
        ("linux-armv7l", "glibc", "", False),
        ("win-amd64", "", "", True),
        ("win-arm64", "", "", False),
        ("win32", "", "", False),
        ("macosx-11.0-arm64", "", "26.1", True),
        ("macosx-11.0-arm64", "", "13.6", False),
        ("macosx-10.15-x86_64", "", "15.2", False),
    ],
)
def test_only_systems_with_wheels_can_install(python_platform, libc, macos, expected):
    assert has_wheels(python_platform, libc, macos) is expected
