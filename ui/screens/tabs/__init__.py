"""The tabs under the stage. Only the open one is computed."""
