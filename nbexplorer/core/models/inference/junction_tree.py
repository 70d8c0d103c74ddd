"""Every variable's belief at once: one pass of the evidence up a tree of cliques, and one pass back down.

Many boxes of evidence share those passes. Each array has a last axis for them, of length 1 where they are all alike.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.inference.arithmetic import Arithmetic
from nbexplorer.core.models.inference.elimination import Elimination
from nbexplorer.core.models.inference.factor import Factor


@dataclass(frozen=True, eq=False, slots=True)
class _Clique:
    """One variable and its *separator*: the variables that it was linked to when it was eliminated."""

    variables: tuple[int, ...]  # of its axes
    conditional: Array  # P(variable | separator), with the variable on the first axis
    parent: int | None  # the clique that holds the whole separator
    shape_in_parent: tuple[int, ...]  # of an array over the separator, to broadcast against the parent's
    others_in_parent: tuple[int, ...]  # the parent's axes that are not in the separator


class JunctionTree:
    """Compiled once, by eliminating every variable. Its cliques are numbered in that order, so children come first."""

    def __init__(self, factors: Sequence[Factor], order: Sequence[int], arithmetic: Arithmetic) -> None:
        self._arithmetic = arithmetic
        self._clique_of = {variable: number for number, variable in enumerate(order)}
        renumbered = [Factor.of([self._clique_of[v] for v in factor.variables], factor.values) for factor in factors]
        steps = list(Elimination(range(len(order)), renumbered, arithmetic).steps())
        self._cliques = []
        for step in steps:
            conditional = np.ascontiguousarray(arithmetic.over(step.product.values, step.result.values))
            separator = step.result.variables
            around = steps[separator[0]].product.variables if separator else ()
            others = tuple(axis for axis, variable in enumerate(around) if variable not in separator)
            parent = separator[0] if separator else None
            variables = tuple(order[number] for number in step.product.variables)
            shape = (*step.result.spread_over(around).shape, -1)
            self._cliques.append(_Clique(variables, conditional[..., None], parent, shape, others))

    def beliefs(self, allowed: Mapping[int, Array], boxes: int) -> tuple[Array, Array]:
        """Numbers whose product is P(box), and P(value | box) for the values of all the variables. Boxes go across.

        The evidence says, for some variables, which of their values (down) each box allows.
        """
        conditionals, scales = self._collect(allowed)
        joints, beliefs = self._distribute(conditionals), []
        for variable in range(len(joints)):
            joint = joints[self._clique_of[variable]]
            beliefs.append(self._arithmetic.add_up(joint.reshape(len(joint), -1, joint.shape[-1]), 1))
        # A part of the network that no evidence reaches has one column, which serves for every box.
        beliefs = [own if own.shape[1] == boxes else own.repeat(boxes, axis=1) for own in beliefs]
        return np.array(scales).reshape(-1, boxes), np.concatenate(beliefs)

    def marginal(self, variables: Sequence[int]) -> Factor | None:
        """P(variables) with no evidence, if one clique holds them all, as one does for a variable and its parents."""
        number = min(self._clique_of[variable] for variable in variables)
        held = self._cliques[number].variables
        if not set(variables) <= set(held):
            return None
        others = tuple(axis for axis, variable in enumerate(held) if variable not in variables)
        values = self._arithmetic.add_up(self._priors[number], (*others, len(held)))
        return Factor.of([variable for variable in held if variable in variables], values)

    @cached_property
    def _priors(self) -> list[Array]:
        return self._distribute([clique.conditional for clique in self._cliques])

    def _collect(self, allowed: Mapping[int, Array]) -> tuple[list[Array], list[Array]]:
        """P(variable | separator, evidence) for each clique, and what the messages were divided by.

        Only the cliques above some evidence have to change.
        """
        arithmetic = self._arithmetic
        conditionals = [clique.conditional for clique in self._cliques]
        changed, scales = set(), []
        for variable, holds in allowed.items():
            number = self._clique_of[variable]
            separator = [1] * (conditionals[number].ndim - 2)
            indicator = arithmetic.indicator(holds).reshape(len(holds), *separator, -1)
            conditionals[number] = arithmetic.times(conditionals[number], indicator)
            changed.add(number)
        for number, clique in enumerate(self._cliques):
            if number not in changed:
                continue
            progress.report()
            likelihood = arithmetic.add_up(conditionals[number], 0)
            conditionals[number] = arithmetic.over(conditionals[number], likelihood)
            # Scaled so that its largest number is 1, a message doesn't shrink towards underflow on its way up.
            scales.append(arithmetic.largest(likelihood.reshape(-1, likelihood.shape[-1]), 0))
            if clique.parent is not None:
                message = arithmetic.over(likelihood, scales[-1]).reshape(clique.shape_in_parent)
                conditionals[clique.parent] = arithmetic.times(conditionals[clique.parent], message)
                changed.add(clique.parent)
        return conditionals, scales

    def _distribute(self, conditionals: Sequence[Array]) -> list[Array]:
        """P(variable, separator | evidence) for each clique, from the root down."""
        joints, arithmetic = list(conditionals), self._arithmetic
        for number in reversed(range(len(joints))):
            clique = self._cliques[number]
            if clique.parent is not None:
                separator = joints[clique.parent]
                if clique.others_in_parent:
                    separator = arithmetic.add_up(separator, clique.others_in_parent)
                joints[number] = arithmetic.times(conditionals[number], separator)
        return joints
