using System.Text.Json.Nodes;
using IndexSim.Reports.Documents;
using IndexSim.Studies.Tuning;

namespace IndexSim.Referee.Views;

/// <summary>What a tuning was to gain, beside what it gained on the real engine.</summary>
internal static class GainView
{
    public static Document Of(string metric, Tuned tuned, double? realBefore, double? realAfter)
    {
        (string Side, double? Before, double? After)[] sides =
        [
            ("predicted", tuned.Before, tuned.After),
            ("real", realBefore, realAfter),
        ];
        static double? Change((string Side, double? Before, double? After) one) =>
            one.Before > 0 ? (one.After / one.Before) - 1 : null;
        Sheet table = Columns.Table(
            sides,
            new(metric, one => one.Side),
            new(">today", one => Figure.Number(one.Before)),
            new(">tuned", one => Figure.Number(one.After)),
            new(">change", one => Figure.Error(Change(one)))
        );
        IEnumerable<JsonObject> records = sides.Select(one => new JsonObject
        {
            ["side"] = one.Side,
            ["today"] = one.Before,
            ["tuned"] = one.After,
            ["change"] = Change(one),
        });
        return new Document([new Listing(tuned.Lines), table], records);
    }
}
