module example.com/cloth

go 1.26.0
