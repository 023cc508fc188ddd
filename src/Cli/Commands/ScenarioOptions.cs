using System.ComponentModel;
using System.Globalization;
using System.Text.Json.Nodes;
using IndexSim.Studies;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal class ScenarioOptions : FormatOptions
{
    [CommandOption("-s|--set <PATH=VALUE>")]
    [Description("Override a key, as in --set host.cache=8GiB. May be repeated.")]
    public string[] Overrides { get; init; } = [];

    [CommandOption("--sweep <PATH=VALUES>")]
    [Description(
        "Try a list or a range, as in --sweep engines.fanout=4,8,16 or --sweep host.cache=1GiB..64GiBx2. "
            + "May be repeated."
    )]
    public string[] Sweeps { get; init; } = [];

    /// <summary>The overrides and the sweeps, each as path=value.</summary>
    public IEnumerable<string> Assignments => Overrides.Concat(Sweeps.Select(Axis));

    private static string Axis(string sweep)
    {
        string[] sides = sweep.Split('=', 2, StringSplitOptions.TrimEntries);
        if (sides is not [{ Length: > 0 } path, { Length: > 0 } list])
        {
            throw new InputException(
                new Origin("--sweep"),
                $"Cannot use \"{Spelling.Shorten(sweep)}\". Write path=values, as in --sweep engines.fanout=4,8,16."
            );
        }

        bool isJson = list is ['[' or '{', ..];
        if (isJson)
        {
            return $"sweep.{sweep}";
        }

        string[] values = list.Split(',', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries);
        bool hasGroupOfThousands = values.Any(value => value is ['0', >= '0' and <= '9', ..]);
        if (hasGroupOfThousands)
        {
            throw new InputException(
                new Origin("--sweep"),
                "Commas separate the values here, so write 1M or 1000000 in place of 1,000,000."
            );
        }

        var json = new JsonArray([.. values.Select(Value)]);
        return $"sweep.{path}={json.ToJsonString()}";
    }

    private static JsonNode Value(string text)
    {
        if (text is "true" or "false")
        {
            return text == "true";
        }

        bool isNumber = decimal.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out decimal number);
        return isNumber ? number : text;
    }
}
