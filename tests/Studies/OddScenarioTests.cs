using System.Text.Json.Nodes;

namespace IndexSim.Tests;

/// <summary>
/// Settings drawn from the edges of their declared ranges end in a result or a message, never in a crash or a hang.
/// </summary>
public class OddScenarioTests
{
    private static readonly Registry Types = new();
    private static readonly string[] Sizes = ["memtableSize", "fileSize", "baseLevelSize"];

    public static TheoryData<int> Seeds => [.. Enumerable.Range(1, 10)];

    [Theory]
    [MemberData(nameof(Seeds))]
    public void An_odd_scenario_ends_in_a_result_or_a_message(int seed)
    {
        var random = new RandomStream(seed, "scenarios");
        List<string> failures = [];
        int finished = 0;
        for (int i = 0; i < 30; i++)
        {
            string scenario = Draw(random).ToJsonString();

            // Only a way out of a hang: each of these takes milliseconds.
            using var patience = new CancellationTokenSource(TimeSpan.FromSeconds(20));
            try
            {
                StudyResult result = Study.Parse(scenario, registry: Types).Run(cancellation: patience.Token);
                if (result.ToJson().ToJsonString().Contains("\"status\":\"ok\"", StringComparison.Ordinal))
                {
                    finished++;
                }
            }
            catch (Exception error) when (error is not InputException)
            {
                string[] frames = error.StackTrace?.Split('\n') ?? [];
                string? place = frames.FirstOrDefault(frame => frame.Contains("IndexSim", StringComparison.Ordinal));
                failures.Add($"{scenario}\n{error.Message} {place}");
            }
            catch (InputException refusal)
            {
                Assert.NotEmpty(refusal.Problems);
            }
        }

        Assert.True(failures.Count == 0, string.Join('\n', failures));
        Assert.InRange(finished, 10, 30);
    }

    private static JsonObject Draw(RandomStream random)
    {
        T Pick<T>(params IReadOnlyList<T> choices) => choices[(int)random.NextBelow(choices.Count)];
        JsonNode OddValue(Setting setting, object defaults, double number)
        {
            if (setting.Type == typeof(bool))
            {
                return !(bool)setting.Get(defaults)!;
            }

            if (setting.Type.IsEnum)
            {
                return Pick(setting.Choices);
            }

            bool isTime = setting.Type == typeof(Duration);
            return isTime ? Quantity.Write(Duration.FromSeconds(Math.Min(number, 1))) : number;
        }

        JsonObject Vary(object defaults, JsonObject json, int changes)
        {
            Setting[] settings =
            [
                .. Setting
                    .Of(defaults.GetType())
                    .Where(setting => !setting.IsGroup && setting.ItemType is null && !json.ContainsKey(setting.Key)),
            ];
            for (int i = 0; i < changes; i++)
            {
                Setting setting = Pick(settings);
                double least = setting.Declared.Min;
                double number = Math.Min(
                    setting.Declared.Max,
                    Pick(least, Math.Max(2 * least, 1), Math.Max(least, 4096))
                );
                json[setting.Key] = OddValue(setting, defaults, number);
            }

            return json;
        }

        JsonObject Component(ComponentKind kind, int changes)
        {
            Component type = Pick([
                .. Types.Components.Where(component =>
                    component.Kind == kind
                    && component.Name != "trace"
                    && (kind != ComponentKind.Device || component.Model is null)
                ),
            ]);
            return Vary(type.Defaults(), new JsonObject { ["type"] = type.Name }, changes);
        }

        JsonObject workload = Component(ComponentKind.Workload, 1);
        JsonObject engine = Component(ComponentKind.Engine, 4);
        if (Types.Find((string)workload["type"]!)!.SettingsType == typeof(Workloads.MixSettings))
        {
            workload["mix"] = new JsonObject
            {
                [Pick("get", "getAbsent", "scan", "put")] = 1,
                [Pick("update", "insert", "delete")] = Pick(0, 1, 5),
            };
        }

        Type engineType = Types.Find((string)engine["type"]!)!.SettingsType;
        foreach (string size in Sizes.Where(key => Setting.Find(engineType, key) is not null))
        {
            engine[size] = size == "baseLevelSize" ? 8192 : Pick(64, 4096);
        }

        var data = new JsonObject
        {
            ["rows"] = Pick(1, 3, 500),
            ["secondaryIndexes"] = Pick(0, 0, 1) == 0 ? new JsonArray() : new JsonObject(),
        };
        return new JsonObject
        {
            ["data"] = Vary(new DataSettings(), data, 2),
            ["workload"] = workload,
            ["host"] = new JsonObject
            {
                ["cache"] = Pick(0, 50_000),
                ["memory"] = Pick("auto", "1MiB", "1GiB"),
                ["cores"] = Pick(1, 4),
            },
            ["engines"] = engine,
            ["devices"] = Component(ComponentKind.Device, 1),
            ["run"] = new JsonObject
            {
                ["mode"] = Pick("timed", "count"),
                ["scale"] = Pick(1, 1, 7),
                ["warmup"] = Pick("0", "auto"),
                ["operations"] = Pick(1, 1000),
            },
        };
    }
}
