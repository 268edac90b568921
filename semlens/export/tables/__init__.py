"""Tables, each defined once as a Sheet, and the formats that they are written in."""
