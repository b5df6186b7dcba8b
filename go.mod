module elicit

go 1.26
