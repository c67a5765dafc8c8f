"""News as agencies and sites deliver it."""
