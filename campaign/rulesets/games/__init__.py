"""The rule set that plays any game defined in a TOML file, so that sheets can act without any programming."""
