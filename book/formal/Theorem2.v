(* Theorem 2 of On Learning from Label Proportions, and a proof that it is false. *)

From Coq Require Import Reals Lra Lia List Bool.
Require Import PureBags.
Import ListNotations.
Open Scope R_scope.

(* begin draws *)
(* The chance of an event about n independent bags: draw one, then the rest. *)
Fixpoint Pr_draws {X} D n (event : list (bag X) -> bool) : R :=
  match n with
  | O => if event [] then 1 else 0
  | S k => mean D (fun b => Pr_draws D k (fun rest => event (b :: rest)))
  end.
(* end draws *)

(* begin theorem-2 *)
Definition promise (n r : nat) (epsilon delta eta rho tau : R) : Prop :=
  forall (X : Type) (h : X -> bool) (D : distribution X),
  is_distribution D r ->
  Pr D (matches h epsilon) >= 1 - delta ->
  Pr D (pure eta) >= 1 - rho ->
  let mu := (1 - delta - rho) * (1 - 2 * eta - epsilon) in
  Pr_draws D n (fun bags => (1 - tau) * mu <=? accuracy h (concat bags))
    >= 1 - exp (- (tau^2 / 2) * INR n * INR r * mu).

Definition theorem_2 : Prop :=
  forall n r epsilon delta eta rho tau,
  (0 < n)%nat -> (0 < r)%nat ->
  0 < epsilon < 1 -> 0 < delta < 1 ->
  0 < eta < 1 -> 0 < rho < 1 -> 0 < tau < 1 ->
  promise n r epsilon delta eta rho tau.
(* end theorem-2 *)

(* begin witness *)
Definition h (x : nat) : bool := Nat.eqb x 1.
Definition all_right : bag nat := repeat (1%nat, true) 100.
Definition all_wrong : bag nat := repeat (0%nat, true) 100.
Definition D : distribution nat := [(9/10, all_right); (1/10, all_wrong)].
(* end witness *)

Lemma shares :
  proportion all_right = 1 /\ predicted h all_right = 1 /\
  proportion all_wrong = 1 /\ predicted h all_wrong = 0.
Proof.
  unfold proportion, predicted, share, all_right, all_wrong.
  rewrite !count_copies, !repeat_length, !INR_IZR_INZ. simpl. lra.
Qed.

Lemma never_right n : accuracy h (concat (repeat all_wrong n)) = 0.
Proof.
  unfold accuracy, share. replace (length (filter _ _)) with 0%nat; [simpl; lra |].
  induction n; [reflexivity | assumption].
Qed.

Lemma at_most_certain n : forall event, Pr_draws D n event <= 1.
Proof.
  induction n as [| n fewer]; intros event; simpl; [destruct (event []); lra |].
  pose proof (fewer (fun rest => event (all_right :: rest))).
  pose proof (fewer (fun rest => event (all_wrong :: rest))). lra.
Qed.

(* With probability 1/10^n, every bag drawn is the wrong one. *)
Lemma unlucky n : forall event,
  event (repeat all_wrong n) = false -> Pr_draws D n event <= 1 - (1/10)^n.
Proof.
  induction n as [| n fewer]; simpl; intros event fails; [rewrite fails; lra |].
  pose proof (at_most_certain n (fun rest => event (all_right :: rest))).
  pose proof (fewer (fun rest => event (all_wrong :: rest)) fails). lra.
Qed.

(* begin broken *)
Theorem promise_is_broken :
  forall n, (0 < n)%nat ->
  ~ promise n 100 (1/100) (1/10) (1/100) (1/100) (1/2).
(* end broken *)
Proof.
  intros n some_bags%lt_0_INR promised.
  destruct shares as (right_is & right_said & wrong_is & wrong_said).
  assert (valid : is_distribution D 100).
  { split; [| simpl; lra].
    intros p b [[= <- <-] | [[= <- <-] | []]]; (split; [lra | reflexivity]). }
  assert (matched : Pr D (matches h (1/100)) >= 1 - 1/10).
  { unfold Pr, matches. simpl. rewrite right_is, right_said, wrong_is, wrong_said.
    unfold at_most. repeat destruct Rle_dec; split_Rabs; lra. }
  assert (purity : Pr D (pure (1/100)) >= 1 - 1/100).
  { unfold Pr, pure. simpl. rewrite right_is, wrong_is.
    unfold at_most. repeat destruct Rle_dec; simpl; lra. }
  specialize (promised nat h D valid matched purity). cbv zeta in promised.
  apply (Rge_not_lt _ _ promised). eapply Rle_lt_trans.
  { apply unlucky. rewrite never_right. apply at_most_false. lra. }
  (* It remains that exp (-10.79 n) < 1/10^n, and ln 10 <= 9 is enough for that. *)
  pose proof (exp_ineq1_le (- ln (1/10))) as tangent.
  rewrite exp_Ropp, exp_ln in tangent by lra.
  rewrite <- (Rpower_pow n (1/10)) by lra.
  apply Rplus_lt_compat_l, Ropp_lt_contravar, exp_increasing.
  simpl. nra.
Qed.

(* begin negation *)
Theorem theorem_2_is_false : ~ theorem_2.
(* end negation *)
Proof.
  intros claimed. apply (promise_is_broken 1); [lia |].
  apply claimed; lia || lra.
Qed.
