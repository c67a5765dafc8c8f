"""The OWL 2 DL ontology, made from the inventory, the relations and the vocabulary."""
