"""AMR graphs: their notation, parts and layout, and their alignment to graphs and to words."""
