% Status : Theorem
% A stream that repeats a good element is always good.
thf(stream_type,type, stream: $tType).
thf(head_type,type, head: stream > $i).
thf(tail_type,type, tail: stream > stream).
thf(from_type,type, from: $i > stream).
thf(next_type,type, next: $i > $i).
thf(good_type,type, good: $i > $o).
thf(always_type,type, always: stream > $o).
thf(unfold,axiom, ! [X: $i] : (((head @ (from @ X)) = X) & ((tail @ (from @ X)) = (from @ (next @ X))))).
thf(step,axiom, ! [X: $i] : ((good @ X) => (good @ (next @ X)))).
thf(coinduct,axiom, ! [R: stream > $o,S: stream] : ((R @ S) =>
  ((! [T: stream] : ((R @ T) => ((good @ (head @ T)) & (R @ (tail @ T))))) => (always @ S)))).
thf(goal,conjecture, ! [X: $i] : ((good @ X) => (always @ (from @ X)))).
