"""What a browser is shown: the live page, its sign-in, and `/docs`. None of it needs the internet."""
