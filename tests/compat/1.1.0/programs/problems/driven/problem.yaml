driver: {python: driver.py}
