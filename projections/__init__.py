"""What is true now: the state's records, the folds that build them from events, and each audience's view of them."""
