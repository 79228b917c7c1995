//! Every model on small data sets drawn from that model.
