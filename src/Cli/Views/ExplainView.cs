using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;
using IndexSim.Core;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>Each formula with its numbers, the simulated figure, and the reason for the gap.</summary>
internal static class ExplainView
{
    private static readonly JsonSerializerOptions Json = new(JsonSerializerOptions.Web)
    {
        NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals,
    };

    public static Document Of(Study study, IReadOnlyList<Explanation> all, string topic)
    {
        static string Plain(string text) => Spelling.Plain(text).Replace("'", "", StringComparison.Ordinal);
        Explanation[] shown =
        [
            .. all.Select(one =>
                one with
                {
                    Formulas =
                    [
                        .. one.Formulas.Where(formula =>
                            Plain(formula.Topic).Contains(Plain(topic), StringComparison.Ordinal)
                        ),
                    ],
                }
            ),
        ];
        if (topic.Length > 0 && shown.All(one => one.Formulas.Count == 0))
        {
            throw new InputException(
                new Origin("--topic"),
                "No topic has this word. They are: "
                    + $"{string.Join("; ", all.SelectMany(one => one.Formulas).Select(formula => formula.Topic).Distinct())}."
            );
        }

        return new Document(
            [
                new Heading(study.Title),
                .. shown.Where(one => topic.Length == 0 || one.Formulas.Count > 0).SelectMany(Blocks),
            ],
            shown.SelectMany(one => one.Formulas.Select(formula => Record(one.Result, formula)))
        );
    }

    private static IEnumerable<Block> Blocks(Explanation explanation)
    {
        CaseResult result = explanation.Result;
        string subject = $"{result.Case.Engine} on {result.Case.Device}";
        yield return new Heading(
            $"== {subject}: {Figure.Number(result.Case.Spec.Data.Rows)} rows, scale {result.Case.Spec.Scale.Factor}"
        );
        if (explanation.Formulas.Count == 0)
        {
            yield return new Paragraph(result.IsFinished ? "This model has no formulas." : result.Warnings[^1]);
        }

        foreach (Formula formula in explanation.Formulas)
        {
            string value = Formula.Text($"{formula.Value}");
            string gap =
                formula.Value > 0 && formula.Simulated is { } figure
                    ? $" ({Figure.Error((figure / formula.Value) - 1)})"
                    : "";
            yield return new Heading(formula.Topic);
            yield return new Facts([
                ("formula", formula.Symbols),
                ("numbers", formula.Numbers == value ? value : $"{formula.Numbers} = {value}"),
                ("simulated", formula.Simulated is null ? "not measured" : Formula.Text($"{formula.Simulated}{gap}")),
                ("why", formula.Reason),
            ]);
        }

        if (explanation.Formulas.Where(formula => formula.Terms.Count > 0).ToArray() is { Length: > 0 } divided)
        {
            yield return new Heading("Level by level: formula, then simulated");
            yield return Columns.Table(
                divided.SelectMany(formula => formula.Terms).Select(term => term.Level).Distinct(),
                [new("level", level => level), .. divided.SelectMany(Pair)]
            );
        }
    }

    private static Column<string>[] Pair(Formula formula)
    {
        FormulaTerm? At(string level) => formula.Terms.FirstOrDefault(term => term.Level == level);
        static string Cell(double? value) => value is null ? Figure.Absent : Formula.Text($"{value:0.#}");
        return
        [
            new(">" + formula.Topic.Split(',', ' ')[0].ToLowerInvariant(), level => Cell(At(level)?.Value)),
            new(">sim", level => Cell(At(level)?.Simulated)),
        ];
    }

    private static JsonObject Record(CaseResult result, Formula formula)
    {
        var record = (JsonObject)JsonSerializer.SerializeToNode(formula, Json)!;
        record.Insert(0, "engine", result.Case.Engine);
        record.Insert(1, "device", result.Case.Device);
        return record;
    }
}
