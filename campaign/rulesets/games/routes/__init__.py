"""The HTTP endpoints that this rule set brings. Only the server imports them."""
