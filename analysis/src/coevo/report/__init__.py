"""`coevo report`: one self-contained page about any sweep."""
