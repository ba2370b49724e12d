"""Finding the papers that a draft should cite."""
