"""Everything on screen. Data flows one way: settings, data set, fitted model, figures, stage."""
