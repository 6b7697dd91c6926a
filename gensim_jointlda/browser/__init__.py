"""Ways to see a model: the page, plots, tables, and topics' names. Models reach them through their own methods."""
