"""What editors decide. A decision outlasts the rows that it was made on, and beats the model."""
