"""What the user asks for: the options, their schema and the model that they fill."""
