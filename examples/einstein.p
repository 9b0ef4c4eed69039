% The puzzle that is ascribed to Einstein. Each man, colour, drink, brand and pet has one of five houses.
fof(houses, axiom, ! [X] : (house(X) = "1" | house(X) = "2" | house(X) = "3" | house(X) = "4" | house(X) = "5")).
fof(men, axiom, $distinct(house(brit), house(swede), house(dane), house(norwegian), house(german))).
fof(colours, axiom, $distinct(house(red), house(green), house(white), house(yellow), house(blue))).
fof(drinks, axiom, $distinct(house(tea), house(coffee), house(milk), house(beer), house(water))).
fof(smokes, axiom, $distinct(house(pall_mall), house(dunhill), house(blend), house(blue_master), house(prince))).
fof(pets, axiom, $distinct(house(dog), house(bird), house(cat), house(horse), house(fish))).
fof(left, axiom, ! [X,Y] : (left(X,Y) <=> ((X = "1" & Y = "2") | (X = "2" & Y = "3") | (X = "3" & Y = "4") | (X = "4" & Y = "5")))).
fof(next, axiom, ! [X,Y] : (next(X,Y) <=> (left(house(X),house(Y)) | left(house(Y),house(X))))).
fof(are_men, axiom, man(brit) & man(swede) & man(dane) & man(norwegian) & man(german)).
fof(clue_1, axiom, house(brit) = house(red)).
fof(clue_2, axiom, house(swede) = house(dog)).
fof(clue_3, axiom, house(dane) = house(tea)).
fof(clue_4, axiom, left(house(green),house(white))).
fof(clue_5, axiom, house(green) = house(coffee)).
fof(clue_6, axiom, house(pall_mall) = house(bird)).
fof(clue_7, axiom, house(yellow) = house(dunhill)).
fof(clue_8, axiom, house(milk) = "3").
fof(clue_9, axiom, house(norwegian) = "1").
fof(clue_10, axiom, next(blend,cat)).
fof(clue_11, axiom, next(horse,dunhill)).
fof(clue_12, axiom, house(blue_master) = house(beer)).
fof(clue_13, axiom, house(german) = house(prince)).
fof(clue_14, axiom, next(norwegian,blue)).
fof(clue_15, axiom, next(blend,water)).
fof(who_owns_the_fish, question, ? [X] : (man(X) & house(X) = house(fish))).
