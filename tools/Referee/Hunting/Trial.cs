using System.Text.Json;
using System.Text.Json.Nodes;
using IndexSim.Core.Metrics;
using IndexSim.Referee.Engines;
using IndexSim.Referee.Playing;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using Figures = System.Collections.Generic.IReadOnlyDictionary<string, double>;

namespace IndexSim.Referee.Hunting;

/// <summary>A scenario of one case, with its last phase's figures on both sides.</summary>
internal sealed record Trial(JsonObject Scenario, string Version, Figures Real, Figures Simulated)
{
    /// <summary>A figure holds if its error is below this.</summary>
    public const double Tolerance = 0.1;

    private const string SourcePrefix = "Measured on ";

    private static readonly JsonSerializerOptions Indented = new() { WriteIndented = true, NewLine = "\n" };

    private static readonly Metric[] Expected =
    [
        Metric.ReadsPerOp,
        Metric.PageWritesPerOp,
        Metric.WriteAmp,
        Metric.WalAmp,
        Metric.SpaceAmp,
        Metric.DatabaseSize,
    ];

    public string Name => (string)Scenario["name"]!;

    /// <summary>The figure that is furthest off.</summary>
    public Score WorstFigure => Score.All.MaxBy(figure => Math.Abs(Error(figure) ?? 0))!;

    public double WorstError => Math.Abs(Error(WorstFigure) ?? 0);

    /// <exception cref="Core.CaseStoppedException">The real engine cannot run the scenario.</exception>
    public static Trial Play(JsonObject scenario, CancellationToken cancellation)
    {
        Study study = Study.Parse(scenario.ToJsonString(), (string)scenario["name"]!);
        RealStudy real = RealStudy.Play(study, cancellation);
        CaseResult last = real.Result.Results[^1];
        return last.IsFinished
            ? new Trial(scenario, real.Versions[0], last.Phase.Metrics, Simulate(study, cancellation))
            : throw RealCase.Unsupported(last.Warnings[^1]);
    }

    /// <summary>Simulates a saved case again, and takes the real figures from its expectations.</summary>
    public static Trial Load(string path, CancellationToken cancellation)
    {
        Study study = Study.Load(path);
        string source = study.Scenario.Header.Source ?? "";
        if (!source.StartsWith(SourcePrefix, StringComparison.Ordinal) || study.Cases.Count > 1)
        {
            throw new InputException(new Origin(path), "This is not a case that a hunt saved.");
        }

        Dictionary<string, double> real = [];
        foreach (Expectation expected in study.Scenario.Expect.Where(expected => expected.Value is not null))
        {
            real[expected.Metric!] = expected.Value!.Value;
        }

        var scenario = new JsonObject { ["name"] = study.Title };
        return new Trial(scenario, source[SourcePrefix.Length..], real, Simulate(study, cancellation));
    }

    public double? Error(Score figure) => figure.Error(Simulated, Real);

    /// <summary>The scenario as a validation case, which expects the real figures.</summary>
    public string ToCase()
    {
        var saved = (JsonObject)Scenario.DeepClone();
        saved.Insert(saved.IndexOf("name") + 1, "source", SourcePrefix + Version);
        saved["expect"] = new JsonArray([
            .. from metric in Expected
            where metric.In(Real) is not null
            select new JsonObject
            {
                ["metric"] = metric.Name,
                ["value"] = Math.Round(Real[metric.Name], 5),
                ["within"] = $"{Tolerance:0%}",
            },
        ]);
        return saved.ToJsonString(Indented) + "\n";
    }

    /// <summary>One line with each figure's error.</summary>
    public override string ToString()
    {
        IEnumerable<string> errors =
            from figure in Score.All
            where Error(figure) is not null
            select $"{figure.Name} {Figure.Error(Error(figure))}";
        return $"{Name}: {string.Join(", ", errors)}";
    }

    private static Figures Simulate(Study study, CancellationToken cancellation) =>
        study.Run(cancellation: cancellation).Results[^1].Phase.Metrics;
}
