using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;
using IndexSim.Core;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Teaching;

namespace IndexSim.Reports.Views;

/// <summary>Each formula with its numbers, the simulated figure, and the reason for the gap.</summary>
public static class ExplainView
{
    private static readonly JsonSerializerOptions Json = new(JsonSerializerOptions.Web)
    {
        NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals,
    };

    /// <summary>The formulas whose topic has a word in it, or all of them if the word is empty.</summary>
    /// <exception cref="InputException">No topic has the word.</exception>
    public static Document Of(Study study, IReadOnlyList<Explanation> all, string topic)
    {
        Topics.Require(study, topic);
        Explanation[] shown = [.. all.Select(one => OnTopic(one, topic))];
        return new Document(
            [
                new Heading(study.Title),
                .. shown
                    .Where(one => topic.Length == 0 || one.Formulas.Count > 0 || !one.Result.IsFinished)
                    .SelectMany(Blocks),
            ],
            shown.SelectMany(one => one.Formulas.Select(formula => Record(one.Result, formula)))
        );
    }

    private static Explanation OnTopic(Explanation explanation, string topic) =>
        explanation with
        {
            Formulas = [.. explanation.Formulas.Where(formula => Topics.Has(formula, topic))],
        };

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
            yield return new Heading(formula.Topic);
            yield return Working(formula);
        }

        Formula[] divided = [.. explanation.Formulas.Where(formula => formula.Terms.Count > 0)];
        if (divided.Length > 0)
        {
            yield return new Heading("Level by level: formula, then simulated");
            yield return Columns.Table(
                divided.SelectMany(formula => formula.Terms).Select(term => term.Level).Distinct(),
                [new("level", level => level), .. divided.SelectMany(Pair)]
            );
        }
    }

    private static Facts Working(Formula formula)
    {
        string value = Formula.Text($"{formula.Value}");
        string numbers = formula.Numbers == value ? value : $"{formula.Numbers} = {value}";
        return new Facts([
            ("formula", formula.Symbols),
            ("numbers", numbers),
            ("simulated", Simulated(formula)),
            ("why", formula.Reason),
        ]);
    }

    private static string Simulated(Formula formula)
    {
        if (formula.Simulated is not { } figure)
        {
            return "not measured";
        }

        string text = Formula.Text($"{figure}");
        return formula.Value > 0 ? $"{text} ({Figure.Error((figure / formula.Value) - 1)})" : text;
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
