(* The algebra in the proof of Theorem 1 of On Learning from Label Proportions. *)

From Coq Require Import Reals Lra Psatz.
Open Scope R_scope.

Lemma ln_tangent x : 0 < x -> ln x <= x - 1.
Proof.
  intros positive. pose proof (exp_ineq1_le (ln x)) as bound.
  rewrite exp_ln in bound; lra.
Qed.

Lemma ln_monotone x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros positive [less | ->]; [left; now apply ln_increasing | lra]. Qed.

Lemma ln_above_one x : 3 <= x -> 1 <= ln x.
Proof.
  intros large. rewrite <- (ln_exp 1).
  apply ln_monotone; [apply exp_pos | pose proof exp_le_3; lra].
Qed.

(* Shows that a product or quotient of positive numbers is positive. *)
Ltac positive :=
  repeat first [ lra | apply exp_pos | apply Rinv_0_lt_compat
               | apply Rmult_lt_0_compat ].

(* begin theorem-1 *)
Theorem theorem_1_algebra :
  forall d r m epsilon delta : R,
  1 <= d -> 1 <= r -> 0 < epsilon < 1 -> 0 < delta < 1 ->
  m >= 64 / epsilon^2 * (2 * d * ln (12 * r / epsilon) + ln (4 / delta)) ->
  d <= m /\
  4 * Rpower (2 * exp 1 * r * m / d) d * exp (- m * epsilon^2 / 32) <= delta.
(* end theorem-1 *)
Proof.
  intros d r m epsilon delta d_large r_large epsilon_small delta_small enough.
  set (ratio := 12 * r / epsilon) in *.
  assert (ratio * epsilon = 12 * r) by (unfold ratio; field; lra).
  assert (4 / delta * delta = 4) by (field; lra).
  assert (3 <= ratio) by nra.
  assert (1 <= ln ratio) by now apply ln_above_one.
  assert (1 <= ln (4 / delta)) by (apply ln_above_one; nra).
  assert (0 < epsilon^2 < 1) by nra.
  assert (budget : 2 * d * ln ratio + ln (4 / delta) <= m * epsilon^2 / 64).
  { apply (Rmult_le_reg_l (64 / epsilon^2)); [simpl; positive |].
    replace (_ * (m * epsilon^2 / 64)) with m by (field; lra). lra. }

  (* The side condition of Sauer's lemma. *)
  assert (d <= m * epsilon^2) by nra.
  assert (d <= m) by (assert (0 < m) by nra; nra).
  split; [assumption |].

  (* Replace ln m by a tangent, and round the constants. *)
  set (x := m * epsilon^2 / (64 * d)).
  assert (0 < x) by (unfold x; positive).
  assert (tangent : ln x <= x - 1) by now apply ln_tangent.
  assert (rounding : ln (128 * r / epsilon^2) <= ln ratio + ln ratio).
  { rewrite <- ln_mult by lra. apply ln_monotone; [positive |].
    assert (128 * r / epsilon^2 * epsilon^2 = 128 * r) by (field; lra).
    apply (Rmult_le_reg_r (epsilon^2)); [lra |].
    replace (ratio * ratio * epsilon^2) with ((ratio * epsilon)^2) by ring.
    assert (128 * r <= (12 * r)^2) by nra. (* Here 12 * 12 >= 128 is needed. *)
    nra. }
  assert (apart : ln (2 * exp 1 * r * m / d) = 1 + ln x + ln (128 * r / epsilon^2)).
  { rewrite <- (ln_exp 1) at 2. rewrite <- !ln_mult by positive.
    f_equal. unfold x. field. lra. }
  assert (d * x = m * epsilon^2 / 64) by (unfold x; field; lra).

  (* So the logarithm of the bound is at most that of delta. *)
  assert (logs : ln 4 = ln (4 / delta) + ln delta).
  { rewrite <- ln_mult by positive. now f_equal. }
  unfold Rpower. apply Rnot_lt_le. intros above.
  apply ln_increasing in above; [| lra].
  rewrite (ln_mult (4 * _)), (ln_mult 4), !ln_exp, apart in above by positive.
  nra.
Qed.
