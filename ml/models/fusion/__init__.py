"""The `fusion` model: a rate gate, an LSTM forecast, an RBF-BP network and a fuzzy decision."""
