"""Reading an actor of Foundry's dnd5e system, in any of its layouts."""
