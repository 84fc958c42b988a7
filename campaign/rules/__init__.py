"""Pure game arithmetic: dice, Era, Levels and exact odds. Nothing here keeps state or knows a campaign."""
