import pytest

from explorer.text.markup import clean


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        (r"12.5\% of R\&D in a\_b", "12.5% of R&D in a_b"),
        (r"$\textbf{I}$nstructional {BERT} \mbox{state-space} {\em models}", "Instructional BERT state-space models"),
        (r"Our \ToolX beats \sysname{FastGraph}", "Our ToolX beats FastGraph"),
        (r"\href{https://example.org}{our page}, \url{https://example.org/a\_b}", "our page, https://example.org/a_b"),
        (r"Schr\"{o}dinger, Erd\H{o}s, Garc{\'\i}a, Stra\ss e, \c{C}elik", "Schrödinger, Erdős, García, Straße, Çelik"),
        (r"$O(n \log n)$ for $\alpha \leq 1$, 3$\times$ faster", "O(n log n) for α ≤ 1, 3× faster"),
        (r"$\frac{1}{n+1}$ and $\sqrt{T}$ and $x^{2}$", "1/(n+1) and √T and x^2"),
        (r"\(k\)-means at p {\textless} 0.01", "k-means at p < 0.01"),
        (r"as shown~\cite{li2020}.", "as shown (li2020)."),
        (r"A \textbf{brace never closes", "A brace never closes"),
        ("{" * 5000 + "deep" + "}" * 5000, "deep"),
    ],
    ids=range(11),
)
def test_latex_becomes_the_words_that_it_prints(latex, plain):
    assert clean(latex) == plain
