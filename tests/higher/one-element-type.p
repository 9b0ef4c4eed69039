% Status : Satisfiable
% That one type has a single element says nothing of the functions from it.
thf(unit_type,type, unit: $tType).
thf(nice_type,type, nice: (unit > $o) > $o).
thf(single,axiom, ! [X: unit,Y: unit] : (X = Y)).
thf(some,axiom, (nice @ (^ [X: unit] : $true)) & ~ (nice @ (^ [X: unit] : $false))).
