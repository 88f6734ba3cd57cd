from parts import adding

print(adding.total(input()))
