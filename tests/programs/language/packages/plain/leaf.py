print("leaf")
