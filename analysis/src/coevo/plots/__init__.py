"""Plots. Each takes optional axes `ax`, and returns the axes that it drew on."""
