using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization.Metadata;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Planning;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Tuning;
using IndexSim.Workloads;

namespace IndexSim.Studies.Results;

/// <summary>Reads a saved result, and ties each of its entries to a case of the scenario that it carries.</summary>
internal static class ResultReader
{
    private static readonly JsonSerializerOptions Options = new(ResultWriter.Options)
    {
        RespectNullableAnnotations = true,
        RespectRequiredConstructorParameters = true,
        AllowTrailingCommas = true,
        ReadCommentHandling = JsonCommentHandling.Skip,
        TypeInfoResolver = new DefaultJsonTypeInfoResolver { Modifiers = { LetNullsBeAbsent } },
    };

    public static StudyResult Read(string path, Registry registry)
    {
        using var culture = new InvariantCulture();
        string text = InputFile.Read(path, Limits.ResultFileSize);
        try
        {
            Saved saved = JsonSerializer.Deserialize<Saved>(text, Options) ?? throw new JsonException("It is empty.");
            if (saved.FormatVersion != ScenarioHeader.CurrentFormat)
            {
                throw new InputException(
                    new Origin(path),
                    $"This result is in format {saved.FormatVersion}, "
                        + $"and this IndexSim reads format {ScenarioHeader.CurrentFormat}. Use a newer one."
                );
            }

            // The scenario is read from the text, so that its problems have their own lines.
            var traces = new SavedTraces(saved.Scenario, saved.Traces);
            Study study = Study.Open(text, path, traces, registry).Titled(saved.Shard?.Title);
            study = saved.Command switch
            {
                "size" => study.ForSizing(),
                "forecast" => study.ForForecast(),
                "tune" => study.ForTuning(saved.Goal ?? throw new JsonException("It lacks its goal.")),
                _ => study,
            };

            Shard? shard = null;
            if (saved.Shard is { } part)
            {
                shard = Shard.Parse($"{part.Index}/{part.Count}")
                    ?? throw new JsonException("Its shard is not I of N.");
            }

            if (study.Goal is not null && saved.Results.Any(entry => entry?.Tuned is null))
            {
                throw new JsonException("It lacks the tuning of some of its results.");
            }

            IEnumerable<CaseResult> results = Match(saved.Results, study, shard);
            return new StudyResult(study, [.. study.IsForecast ? WithForecasts(results, saved) : results])
            {
                Shard = shard,
                Build = saved.Shard?.Build ?? Journal.Build,
            };
        }
        catch (Exception error)
            when (error is JsonException or InvalidOperationException or ArgumentException or ArithmeticException)
        {
            string reason = text.Contains("\"results\"", StringComparison.OrdinalIgnoreCase)
                ? $"It is damaged or cut short: {error.Message}"
                : "Save one with \"indexsim run FILE --output result.json\".";
            throw new InputException(
                new Origin(path, (int?)(error as JsonException)?.LineNumber + 1 ?? 0),
                $"This is not a JSON result of IndexSim. {reason}"
            );
        }
    }

    private static IEnumerable<CaseResult> WithForecasts(IEnumerable<CaseResult> results, Saved saved) =>
        saved.Forecasts?.Count(one => one?.Months.Contains(null!) == false) == saved.Results.Count
            ? results.Zip(saved.Forecasts, (result, forecast) => result with { Forecast = forecast })
            : throw new JsonException("It lacks a forecast for some of its results.");

    // The writer leaves out every null, so the reader can require nothing that may be one.
    private static void LetNullsBeAbsent(JsonTypeInfo type)
    {
        foreach (JsonPropertyInfo property in type.Properties.Where(property => property.IsGetNullable))
        {
            property.IsRequired = false;
        }
    }

    // Entries are in the order of the cases and their phases, with some left out after an interruption or by `size`.
    private static IEnumerable<CaseResult> Match(IReadOnlyList<SavedEntry> entries, Study study, Shard? shard)
    {
        using IEnumerator<(Case Case, string Phase)> places = study
            .CasesOf(shard)
            .SelectMany(one => one.Spec.Phases.Select(phase => (one, phase.Name)))
            .GetEnumerator();
        foreach (SavedEntry entry in entries)
        {
            if (entry is null || !MoveTo(entry, places))
            {
                throw new JsonException(
                    $"Its scenario has no place for the result of {entry?.Engine} on {entry?.Device}."
                );
            }

            Case planned = places.Current.Case;
            yield return ToResult(entry, entry.Sizing?.Hardware?.For(planned, study.Points[planned.Point]) ?? planned);
        }
    }

    private static bool MoveTo(SavedEntry entry, IEnumerator<(Case Case, string Phase)> places)
    {
        while (places.MoveNext())
        {
            (Case one, string phase) = places.Current;
            bool hasSameNames = one.Engine == entry.Engine && one.Device == entry.Device && phase == entry.Phase;
            if (hasSameNames && JsonNode.DeepEquals(one.Sweep, entry.Sweep))
            {
                return true;
            }
        }

        return false;
    }

    private static CaseResult ToResult(SavedEntry entry, Case planned)
    {
        var phase = new PhaseResult(entry.Phase, entry.Status, entry.Warnings)
        {
            Metrics = new OrderedDictionary<string, double>(Flatten(entry.Metrics, "")),
            Confidence = new OrderedDictionary<string, double>(Flatten(entry.Confidence ?? [], "")),
            LikelyErrors = new OrderedDictionary<string, double>(Flatten(entry.LikelyError ?? [], "")),
            Unchecked = entry.Unchecked,
            Bottleneck = entry.Bottleneck,
            Levels = entry.Levels ?? [],
            Timeline = entry.Timeline ?? [],
        };

        // The case's own warnings were saved among the phase's.
        Case asRun = planned with { Spec = planned.Spec with { Scale = new Scale(entry.Scale) }, Warnings = [] };
        return new CaseResult(asRun, phase)
        {
            Sizing = entry.Sizing is null ? null : entry.Sizing with { Recommended = entry.Recommended },
            Range = entry.Range,
            Tuned = entry.Tuned,
            Screening = entry.Screening is null ? null : ToResult(entry.Screening, planned),
        };
    }

    private static IEnumerable<KeyValuePair<string, double>> Flatten(JsonObject figures, string prefix) =>
        figures.SelectMany(figure =>
            figure.Value is JsonObject group
                ? Flatten(group, $"{prefix}{figure.Key}.")
                : [KeyValuePair.Create(prefix + figure.Key, figure.Value.Deserialize<double>())]
        );

    private sealed record Saved(
        int FormatVersion,
        JsonObject Scenario,
        IReadOnlyList<SavedEntry> Results,
        string? Command = null,
        SavedShard? Shard = null,
        IReadOnlyDictionary<string, TraceSummary>? Traces = null,
        IReadOnlyList<Forecast>? Forecasts = null,
        Goal? Goal = null
    );

    private sealed record SavedShard(int Index, int Count, string Build, string Title);

    private sealed record SavedEntry(
        string Engine,
        string Device,
        string Phase,
        JsonObject Sweep,
        long Scale,
        Status Status,
        IReadOnlyList<string> Warnings,
        JsonObject Metrics,
        JsonObject? Confidence = null,
        string? Bottleneck = null,
        IReadOnlyList<LevelShape>? Levels = null,
        OrderedDictionary<string, IReadOnlyList<double>>? Timeline = null,
        Assessment? Sizing = null,
        bool Recommended = false,
        SavedEntry? Screening = null,
        JsonObject? LikelyError = null,
        string? Unchecked = null,
        ShapeRange? Range = null,
        Tuned? Tuned = null
    );
}
