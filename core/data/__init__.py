"""Reading a table, preparing it for a model, or generating one."""
