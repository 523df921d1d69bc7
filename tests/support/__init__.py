"""What tests of the engine, the add-on and the window share."""
