"""The records that the stages make and pass on. `rulekb.public` has what programs see of them."""
