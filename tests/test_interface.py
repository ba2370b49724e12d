from tests.reference import COMMANDS_PAGE, RECORD, ROOT, commands_page, documented, interface


def test_nothing_that_was_released_has_gone():
    current = set(interface())
    current |= {line.removesuffix(", optional") for line in current}  # an optional argument can still be given

    assert set(RECORD.read_text().splitlines()) - current == set()


def test_everything_documented_is_on_record():
    assert set(documented(interface())) - set(RECORD.read_text().splitlines()) == set(), "Run: make reference"


def test_the_command_reference_is_current():
    assert COMMANDS_PAGE.read_text(encoding="utf-8") == commands_page(), "Run: make reference"


def test_every_command_and_option_has_help():
    for name, command in ROOT.commands.items():
        assert command.help, name
        assert [parameter.name for parameter in command.params if not parameter.help] == [], name
