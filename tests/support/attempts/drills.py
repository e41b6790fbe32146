WRONG = []

RIGHT = []
