; More arrays are live at each call than any target has registers.

(define (box x) (list x))
(define (open x) (get x 0))
(define (twice x) (+ x x))

; The arguments outnumber the registers, and a tail call adds to them.
(define (few count all)
  (if (= count 0)
      all
      (many (- count 1) (get all 1) (get all 2) (get all 3) (get all 4) (get all 5) (get all 6)
            (get all 7) (get all 8) (get all 9) (get all 10) (box (+ 1 (open (get all 0)))))))

(define (many count a b c d e f g h i j k)
  (few count (list a b c d e f g h i j k)))

(define (fail-if condition x) (if condition (throw (box x)) x))

; Each round moves every box on to the next variable, by way of a throw in each third.
(define (rotate rounds)
  (set v0 (box 0)) (set v1 (box 1)) (set v2 (box 2)) (set v3 (box 3))
  (set v4 (box 4)) (set v5 (box 5)) (set v6 (box 6)) (set v7 (box 7))
  (set v8 (box 8)) (set v9 (box 9)) (set v10 (box 10)) (set v11 (box 11))
  (set v12 (box 12)) (set v13 (box 13)) (set v14 (box 14)) (set v15 (box 15))
  (set v16 (box 16)) (set v17 (box 17)) (set v18 (box 18)) (set v19 (box 19))
  (set v20 (box 20)) (set v21 (box 21)) (set v22 (box 22)) (set v23 (box 23))
  (set total 0)
  (while (< 0 rounds)
    (set first (try (try (fail-if (= 0 (get (divmod rounds 3) 1)) v0) inner (throw inner))
                    outer (open outer)))
    (set v0 v1) (set v1 v2) (set v2 v3) (set v3 v4) (set v4 v5) (set v5 v6)
    (set v6 v7) (set v7 v8) (set v8 v9) (set v9 v10) (set v10 v11) (set v11 v12)
    (set v12 v13) (set v13 v14) (set v14 v15) (set v15 v16) (set v16 v17) (set v17 v18)
    (set v18 v19) (set v19 v20) (set v20 v21) (set v21 v22) (set v22 v23) (set v23 first)
    (set total (+ (twice (open v5)) (+ total (open v17))))
    (set rounds (- rounds 1)))
  (list total v0 v1 v2 v3 v4 v5 v6 v7 v8 v9 v10 v11
        v12 v13 v14 v15 v16 v17 v18 v19 v20 v21 v22 v23))

; The operands wait, unnamed, while those after them are made.
(define (nest n)
  (list (box n) (array 2) (box (box n)) (box 1) (box 2) (box 3) (box 4) (box 5) (box 6) (box 7) (box 8)
        (box 9) (box 10) (box 11) (box 12) (box 13) (box 14) (box 15) (box 16) (box 17) (box 18)))

(define (weigh x)
  (set sum 0)
  (set at 3)
  (while (< at (length x))
    (set sum (+ sum (* at (open (get x at)))))
    (set at (+ at 1)))
  sum)

(define (main)
  (print (many 250 (box 1) (box 2) (box 3) (box 4) (box 5) (box 6) (box 7) (box 8) (box 9) (box 10) (box 11)))
  (print (rotate 50))
  (set count 0)
  (set sum 0)
  (while (< count 210)
    (set made (nest count))
    (put (get made 1) 1 (get made 2))
    (set sum (+ sum (+ (weigh made) (open (open (get (get made 1) 1))))))
    (set sum (+ sum (get (rotate 1) 0)))
    (set count (+ count 1)))
  (print sum))
