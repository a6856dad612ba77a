(* Lemmas 1 and 2 of Section 6.1 of On Learning from Label Proportions. *)

From Coq Require Import Reals Lra Lia List Bool.
Import ListNotations.
Open Scope R_scope.

(* begin bags *)
Definition bag (X : Type) := list (X * bool).

(* The share of a bag's instances x, with labels y, that pass a test. *)
Definition share {X} (test : X -> bool -> bool) (b : bag X) : R :=
  INR (length (filter (fun '(x, y) => test x y) b)) / INR (length b).

Definition proportion {X} (b : bag X) := share (fun x y => y) b.
Definition predicted {X} h (b : bag X) := share (fun x y => h x) b.
Definition accuracy {X} h (b : bag X) := share (fun x y => eqb (h x) y) b.

Definition at_most (u v : R) : bool := if Rle_dec u v then true else false.
Infix "<=?" := at_most : R_scope.

Definition matches {X} h epsilon (b : bag X) : bool :=
  Rabs (predicted h b - proportion b) <=? epsilon.
Definition pure {X} eta (b : bag X) : bool :=
  (1 - eta <=? proportion b) || (1 - eta <=? 1 - proportion b).
(* end bags *)

(* begin chance *)
(* A finite distribution lists its bags, each with its probability. *)
Definition distribution X := list (R * bag X).

Fixpoint mean {X} (D : distribution X) (f : bag X -> R) : R :=
  match D with [] => 0 | (p, b) :: rest => p * f b + mean rest f end.

Definition Pr {X} (D : distribution X) (event : bag X -> bool) : R :=
  mean D (fun b => if event b then 1 else 0).

Definition is_distribution {X} (D : distribution X) (r : nat) : Prop :=
  (forall p b, In (p, b) D -> 0 <= p /\ length b = r) /\
  mean D (fun b => 1) = 1.
(* end chance *)

Lemma at_most_true u v : (u <=? v) = true <-> u <= v.
Proof. unfold at_most. destruct (Rle_dec u v); easy. Qed.

Lemma at_most_false u v : v < u -> (u <=? v) = false.
Proof. unfold at_most. destruct (Rle_dec u v); [lra | easy]. Qed.

(* A mistake needs a 1 from the label or the prediction, and a 0 from one too. *)
Lemma mistakes {X} h (b : bag X) : (0 < length b)%nat ->
  1 - accuracy h b <= predicted h b + proportion b /\
  1 - accuracy h b <= (1 - predicted h b) + (1 - proportion b).
Proof.
  intros not_empty%lt_0_INR. unfold accuracy, predicted, proportion, share.
  set (right := length (filter (fun '(x, y) => eqb (h x) y) b)).
  set (said := length (filter (fun '(x, _) => h x) b)).
  set (ones := length (filter (fun '(_, y) => y) b)).
  assert (counts : (length b <= right + said + ones /\ said + ones <= right + length b)%nat).
  { clear not_empty. subst right said ones.
    induction b as [| [x []] b]; simpl; try destruct (h x); simpl; lia. }
  destruct counts as [low%le_INR high%le_INR]. rewrite !plus_INR in *.
  assert (0 < / INR (length b)) by now apply Rinv_0_lt_compat.
  assert (INR (length b) * / INR (length b) = 1) by (field; lra).
  split; nra.
Qed.

(* begin lemma-1-bag *)
Theorem lemma_1_for_a_bag :
  forall X (h : X -> bool) (b : bag X) epsilon eta,
  (0 < length b)%nat ->
  matches h epsilon b = true -> pure eta b = true ->
  1 - 2 * eta - epsilon <= accuracy h b.
(* end lemma-1-bag *)
Proof.
  intros X h b epsilon eta not_empty. pose proof (mistakes h b not_empty).
  unfold matches, pure. rewrite orb_true_iff, !at_most_true. split_Rabs; lra.
Qed.

(* begin lemma-1 *)
Theorem lemma_1 :
  forall X (h : X -> bool) D r epsilon delta eta rho,
  (0 < r)%nat -> is_distribution D r ->
  Pr D (matches h epsilon) >= 1 - delta ->
  Pr D (pure eta) >= 1 - rho ->
  Pr D (fun b => 1 - 2 * eta - epsilon <=? accuracy h b) >= 1 - delta - rho.
(* end lemma-1 *)
Proof.
  intros X h D r epsilon delta eta rho not_empty [valid total].
  set (good := fun b => _ <=? _).
  enough (Pr D (matches h epsilon) + Pr D (pure eta) <= mean D (fun _ => 1) + Pr D good) by lra.
  (* That is the union bound, one bag at a time. *)
  clear total. unfold Pr. induction D as [| [p b] D others]; simpl; [lra |].
  destruct (valid p b) as [weight <-]; [now left |].
  specialize (others (fun p b later => valid p b (or_intror later))).
  pose proof (lemma_1_for_a_bag X h b epsilon eta not_empty) as one_bag.
  rewrite <- at_most_true in one_bag. fold (good b) in one_bag.
  destruct (matches h epsilon b), (pure eta b), (good b); lra || now discriminate one_bag.
Qed.

Lemma count_copies {A} (test : A -> bool) a n :
  length (filter test (repeat a n)) = if test a then n else 0%nat.
Proof. induction n; simpl; destruct (test a); simpl; congruence. Qed.

(* begin lemma-2 *)
Theorem lemma_2 :
  forall r k : nat, (0 < r)%nat -> (2 * k <= r)%nat ->
  let eta := INR k / INR r in
  exists (h : nat -> bool) (b : bag nat),
    length b = r /\ predicted h b = proportion b /\
    pure eta b = true /\ 1 - accuracy h b = 2 * eta.
(* end lemma-2 *)
Proof.
  intros r k not_empty%lt_0_INR room eta.
  (* k missed positives, then k false positives, and the rest true positives. *)
  set (b := (repeat (0, true) k ++ repeat (1, false) k ++ repeat (2, true) (r - 2 * k))%nat).
  exists (Nat.ltb 0), b.
  assert (size : length b = r) by (unfold b; rewrite !app_length, !repeat_length; lia).
  unfold pure, predicted, proportion, accuracy, share.
  rewrite orb_true_iff, !at_most_true, size. unfold b, eta.
  rewrite !filter_app, !app_length, !count_copies. cbn [Nat.ltb Nat.leb eqb].
  rewrite !plus_INR, minus_INR, mult_INR by assumption. simpl INR.
  repeat split; [| left; right |]; field; lra.
Qed.
