"""The first stage: the files that the output replaces become one Memory. Nothing else reads them."""
