"""Makes the JSON Schemas in schemas/ from the tables of the program; see `make schemas`."""
