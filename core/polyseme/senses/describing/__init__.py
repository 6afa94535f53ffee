"""A sense's label, counts, collocations and topics."""
