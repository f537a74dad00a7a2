"""Search, exact solutions and lower bounds for transit network design."""
