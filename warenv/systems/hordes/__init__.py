"""D20 mass battles by way of Hordes of the Things, on a square grid with facing."""
