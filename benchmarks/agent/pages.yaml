# What the stand-in for SearXNG knows. Like a real engine, it returns its three nearest pages for any query.
measles: [Measles - signs and symptoms, "Measles begins with a high fever, a cough, a runny nose and red eyes. A rash follows three to five days later."]
kilimanjaro: [Mount Kilimanjaro, "Kilimanjaro is a dormant volcano in Tanzania. Its summit is 5,895 metres above sea level."]
rabies: [Rabies fact sheet, "Rabies spreads to people through the saliva of an infected animal, usually by a bite or a scratch."]
tetanus: [About tetanus, "Tetanus is an infection that causes muscle spasms. A vaccine, with a booster every ten years, protects against it."]
australia: [Australia - country profile, "Australia has six states. Its capital is Canberra, and its largest city is Sydney."]
ethanol: [Buy ethanol fuel online, "Ethanol for fireplaces, in bottles of one to five litres. Free delivery on large orders."]
asthma: [Asthma forum, "Share your asthma story with others."]
