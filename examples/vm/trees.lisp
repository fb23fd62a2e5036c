; Builds binary trees, and searches them.

(define (left tree) (get tree 0))
(define (key tree) (get tree 1))
(define (right tree) (get tree 2))

(define (insert tree new)
  (if (= tree nil)
      (list nil new nil)
      (if (< new (key tree))
          (list (insert (left tree) new) (key tree) (right tree))
          (list (left tree) (key tree) (insert (right tree) new)))))

(define (sum tree)
  (if tree (+ (sum (left tree)) (+ (key tree) (sum (right tree)))) 0))

; Throws the first key that is greater than `limit`.
(define (search tree limit)
  (if tree
      (do (search (left tree) limit)
          (if (< limit (key tree)) (throw (list (key tree))) nil)
          (search (right tree) limit))
      nil))

(define (grow tree seed count)
  (if (= count 0)
      tree
      (grow (insert tree seed) (get (divmod (* seed 75) 257) 1) (- count 1))))

(define (main)
  ; The powers of 75 are all the numbers from 1 to 256.
  (set tree (grow nil 1 256))
  (print (sum tree))
  (print (try (search tree 200) found found)))
